// The page works without this. It adds dropping files, progress, and a sign that a request is under way.
const $ = (selector) => document.querySelector(selector);
const status = $("#status");
const tell = (text) => { status.textContent = text; };

let waiting;
function wait() {
  waiting = setTimeout(() => tell(status.dataset.waiting), 300);
}
addEventListener("pageshow", () => { clearTimeout(waiting); tell(""); });
addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  else if (event.submitter?.name !== "download") wait();
});
addEventListener("click", (event) => {
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (event.target.closest("a:not([download], [href^='#'])") && !opensElsewhere) wait();
});
addEventListener("hashchange", () => clearTimeout(waiting));

const drop = $("#drop");
if (drop) {
  const bar = drop.querySelector("progress");
  const send = (files) => {
    const request = new XMLHttpRequest(), body = new FormData();
    for (const file of files) body.append("files", file);
    request.upload.onprogress = (event) => { bar.value = event.loaded / event.total; };
    request.onloadend = () => {
      bar.hidden = true;
      if (request.status === 200) location.reload();
      else tell(drop.dataset.failed);
    };
    bar.hidden = false;
    tell(drop.dataset.sending);
    request.open("POST", drop.action);
    request.send(body);
  };
  drop.files.addEventListener("change", () => send(drop.files.files));
  addEventListener("dragover", (event) => { event.preventDefault(); drop.classList.add("over"); });
  addEventListener("dragleave", () => drop.classList.remove("over"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    drop.classList.remove("over");
    if (event.dataTransfer.files.length) send(event.dataTransfer.files);
  });
}

const work = $("#work");
async function follow() {
  try {
    const now = await (await fetch(work.dataset.address)).json();
    const isSending = drop && !drop.querySelector("progress").hidden;
    if (!now && !isSending) return location.reload();
    if (now && $("#work-text").textContent !== now.text) $("#work-text").textContent = now.text;
    if (now?.percent) work.querySelector("progress").value = now.percent;
    else work.querySelector("progress").removeAttribute("value");
  } catch {
    tell(status.dataset.offline);
  }
  setTimeout(follow, 500);
}
if (work) follow();

// A browser stops at a row's end only once, so each later play starts the row again.
for (const audio of document.querySelectorAll("audio[data-end]")) {
  const [start, end] = [Number(audio.dataset.start), Number(audio.dataset.end)];
  let isInRow = false;
  audio.addEventListener("play", () => {
    if (Math.abs(audio.currentTime - end) < 0.5) audio.currentTime = start;
    isInRow = audio.currentTime < end;
  });
  audio.addEventListener("timeupdate", () => {
    if (isInRow && audio.currentTime >= end) audio.pause();
  });
}

const copy = $("#copy");
if (copy && navigator.clipboard) {
  copy.hidden = false;
  copy.addEventListener("click", async () => {
    await navigator.clipboard.writeText($("#output").textContent);
    tell(copy.dataset.done);
    setTimeout(() => tell(""), 2000);
  });
}

// Enter would otherwise press the form's first button.
for (const field of document.querySelectorAll(".why input")) {
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    field.closest(".fields").querySelector("button").click();
  });
}
