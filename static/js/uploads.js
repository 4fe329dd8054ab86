// Refuses too large an upload before it is sent, and shows that a long one is under way.
const MB = 1024 * 1024;

function complaint(input) {
  const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
  const { mostBytes, mostFiles } = input.dataset;
  if (bytes > Number(mostBytes)) {
    return `This is ${Math.ceil(bytes / MB)} MB, and the limit is ${mostBytes / MB} MB. Compress or split it.`;
  }
  if (input.files.length > Number(mostFiles)) {
    return `These are ${input.files.length} files, and the limit is ${mostFiles}. Put them in one zip file.`;
  }
  return "";
}

for (const input of document.querySelectorAll("input[type=file]")) {
  const button = input.form.querySelector("button");
  const label = button.textContent;
  const progress = Object.assign(document.createElement("progress"), { ariaLabel: "Uploading" });
  input.addEventListener("change", () => {
    input.setCustomValidity(complaint(input));
    input.reportValidity();
  });
  input.form.addEventListener("submit", () => {
    button.disabled = true;
    button.textContent = "Uploading…";
    button.after(progress);
  });
  // The Back button restores the page as it was left.
  window.addEventListener("pageshow", () => {
    button.disabled = false;
    button.textContent = label;
    progress.remove();
  });
}
