"""A repository on the Hugging Face Hub that holds one of our folders."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from unigraphy.errors import UserError, require_extra
from unigraphy.storage.location import Location
from unigraphy.storage.output import MANIFEST

REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


class Repository:
    def __init__(self, name: str, kind: str = "model") -> None:
        require_extra("hub", "huggingface_hub")
        from huggingface_hub import HfApi

        self.name, self._api, self._kind = name, HfApi(), kind

    def download(self, revision: str | None = None) -> Location:
        """The manifest and its files, all from one commit, in the Hub's cache."""
        with self._asking():
            manifest = self._fetch(MANIFEST, revision)
            for name in _files(manifest):
                self._fetch(name, manifest.parent.name)
        return Location.parse(manifest.parent)

    def snapshot(self, patterns: list[str], revision: str | None = None) -> Location:
        """Of anyone's repository, the files that match, all from one commit, in the Hub's cache."""
        with self._asking():
            return Location.parse(
                self._api.snapshot_download(
                    self.name, repo_type=self._kind, revision=revision, allow_patterns=patterns
                )
            )

    def upload(
        self, folder: Location, names: list[str], texts: Mapping[str, bytes], tag: str, public: bool
    ) -> bool:
        """Replace our earlier files in one commit, and tag it. Whether there was anything to commit.

        `names` are files of `folder`, and `texts` holds the manifest and the card.
        """
        from huggingface_hub import CommitOperationAdd, CommitOperationDelete

        with self._asking(), ExitStack() as copies:
            self._api.create_repo(self.name, repo_type=self._kind, private=not public, exist_ok=True)
            head = self._api.repo_info(self.name, repo_type=self._kind)
            if not head.private and not public:
                raise UserError(f"{self.name} is public. Say `public` to write to it.")
            present = {file.rfilename for file in head.siblings or []} - {".gitattributes"}
            if present and MANIFEST not in present:
                raise UserError(
                    f"{self.name} holds files that unigraphy did not put there. Name a new repository."
                )
            if self._api.revision_exists(self.name, tag, repo_type=self._kind):
                if self._holds(texts, tag):
                    return False
                raise UserError(
                    f"{self.name} already has the tag {tag}, with other content. Give another tag."
                )
            commit, is_new = head.sha, not (present >= {*names, *texts} and self._holds(texts, head.sha))
            if is_new:
                earlier = set(_files(self._fetch(MANIFEST, head.sha))) & present if present else set()
                contents = {name: copies.enter_context((folder / name).local_copy()) for name in names}
                changes: list = [
                    CommitOperationAdd(name, content) for name, content in {**contents, **texts}.items()
                ]
                changes += [CommitOperationDelete(name) for name in sorted(earlier - set(names))]
                commit = self._api.create_commit(
                    self.name,
                    changes,
                    commit_message=f"Publish {tag}",
                    repo_type=self._kind,
                    parent_commit=head.sha,
                ).oid
            self._api.create_tag(self.name, tag=tag, revision=commit, repo_type=self._kind)
        return is_new

    def _holds(self, texts: Mapping[str, bytes], revision: str | None) -> bool:
        return all(self._fetch(name, revision).read_bytes() == text for name, text in texts.items())

    def _fetch(self, name: str, revision: str | None) -> Path:
        return Path(str(self._api.hf_hub_download(self.name, name, repo_type=self._kind, revision=revision)))

    @contextmanager
    def _asking(self) -> Iterator[None]:
        try:
            yield
        except UserError:
            raise
        except Exception as error:  # the client raises its HTTP library's errors too
            status = getattr(getattr(error, "response", None), "status_code", None)
            reason = " ".join(str(error).split())[:300]
            if status in (401, 403, 404):
                raise UserError(
                    f"the Hub refuses or lacks {self.name}. Check its name and HF_TOKEN. {reason}"
                ) from None
            raise OSError(f"the Hub failed for {self.name}: {reason}") from error


def _files(manifest: Path) -> list[str]:
    """A stranger's manifest must name nothing outside its folder."""
    try:
        names = list(json.loads(manifest.read_bytes())["files"])
        if all(re.fullmatch(r"\w[\w.=+-]*(/\w[\w.=+-]*)*", name) for name in names):
            return names
    except ValueError, LookupError, TypeError:
        pass
    raise UserError(f"the repository's {MANIFEST} is not one of unigraphy's.")
