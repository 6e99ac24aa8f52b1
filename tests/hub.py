"""A stand-in for the Hugging Face Hub, with as much of its API as the real client needs."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field

import yaml
from werkzeug import Request, Response


@dataclass
class Repo:
    private: bool
    commits: dict = field(default_factory=lambda: {"0" * 40: {".gitattributes": b""}})
    refs: dict = field(default_factory=lambda: {"main": "0" * 40})

    @property
    def files(self):
        return self.commits[self.refs["main"]]


def answer(body, status=200, **headers):
    return Response(
        json.dumps(body), status, {name.replace("_", "-"): value for name, value in headers.items()}
    )


class Hub:
    def __init__(self):
        self.repos, self.blobs, self.failing = {}, {}, None

    @Request.application
    def __call__(self, request):
        path, body = request.path, request.get_data()
        if self.failing and self.failing in path:
            return answer({"error": "failing"}, 400)
        if path == "/api/repos/create":
            asked = json.loads(body)
            name = f"{asked['organization']}/{asked['name']}"
            self.repos.setdefault(
                name, Repo(asked.get("visibility", "private" if asked.get("private") else "") == "private")
            )
            return answer({"url": f"{request.host_url}{name}"})
        if path == "/api/validate-yaml":
            header = yaml.safe_load(json.loads(body)["content"].split("---\n")[1])
            results = [result for model in header.get("model-index", []) for result in model["results"]]
            if all(re.fullmatch(r"[\w.-]+", one["dataset"]["type"], re.ASCII) for one in results):
                return answer({})
            return answer({"errors": [{"message": "dataset.type is not valid"}]}, 400)
        if path.endswith("/info/lfs/objects/batch"):
            objects = json.loads(body)["objects"]
            return answer(
                {
                    "objects": [
                        one | {"actions": {"upload": {"href": f"{request.host_url}lfs/{one['oid']}"}}}
                        for one in objects
                    ]
                }
            )
        if path.startswith("/lfs/"):
            self.blobs[path[5:]] = body
            return answer({})
        found = re.fullmatch(r"(?:/api)?(?:/models|/datasets)?/([^/]+/[^/]+)(?:/(\w+)/([^/]+)/?(.*))?", path)
        if not found or found[1] not in self.repos:
            return answer({}, 404, X_Error_Code="RepoNotFound")
        repo = self.repos[found[1]]
        commit = repo.refs.get(found[3] or "main", found[3])
        if commit not in repo.commits:
            return answer({}, 404, X_Error_Code="RevisionNotFound")
        return self._in_repo(found[1], repo, commit, found[2], found[4], body)

    def _in_repo(self, name, repo, commit, verb, file, body):
        files = dict(repo.commits[commit])
        if verb == "preupload":
            paths = [one["path"] for one in json.loads(body)["files"]]
            modes = {
                path: "lfs" if path.endswith(("safetensors", "parquet")) else "regular" for path in paths
            }
            return answer(
                {
                    "files": [
                        {"path": path, "uploadMode": mode, "shouldIgnore": False}
                        for path, mode in modes.items()
                    ]
                }
            )
        if verb == "commit":
            for line in map(json.loads, body.splitlines()):
                kind, value = line["key"], line["value"]
                if kind == "header":
                    assert value["parentCommit"] == commit
                elif kind == "deletedFile":
                    del files[value["path"]]
                else:
                    files[value["path"]] = (
                        self.blobs[value["oid"]] if kind == "lfsFile" else base64.b64decode(value["content"])
                    )
            new = repo.refs["main"] = hashlib.sha1(body).hexdigest()
            repo.commits[new] = files
            return answer({"commitOid": new, "commitUrl": f"{self.address}/{name}/commit/{new}"})
        if verb == "tag":
            repo.refs[json.loads(body)["tag"]] = commit
            return answer({})
        if verb == "tree":
            return answer(
                [
                    {"type": "file", "path": path, "size": len(data), "oid": hashlib.sha1(data).hexdigest()}
                    for path, data in files.items()
                ]
            )
        if verb == "resolve":
            return Response(
                files[file], 200, {"ETag": hashlib.sha1(files[file]).hexdigest(), "X-Repo-Commit": commit}
            )
        return answer(
            {
                "id": name,
                "sha": commit,
                "private": repo.private,
                "siblings": [{"rfilename": path} for path in files],
            }
        )
