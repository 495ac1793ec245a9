// Confirmations, the parts of a page that keep themselves fresh, and the keys of review.

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

async function keepFresh(part) {
  let shown = part.innerHTML;
  while (part.dataset.refresh) {
    await new Promise((resolve) => setTimeout(resolve, part.dataset.refresh * 1000));
    const isPlaying = [...part.querySelectorAll("audio")].some((audio) => !audio.paused);
    if (document.hidden || isPlaying) continue;
    const page = await fetch(location.href).then((answer) => answer.text(), () => "");
    const fresh = new DOMParser().parseFromString(page, "text/html").getElementById(part.id);
    if (!fresh) continue;
    part.dataset.refresh = fresh.dataset.refresh ?? "";
    // Replacing it would take the focus from somebody who is using the keyboard in it.
    const isInUse = part.dataset.refresh && part.contains(document.activeElement);
    if (fresh.innerHTML !== shown && !isInUse) {
      shown = fresh.innerHTML;
      part.replaceChildren(...fresh.childNodes);
    }
  }
}
document.querySelectorAll("[data-refresh]").forEach(keepFresh);

const review = document.getElementById("review");
if (review) {
  const { transcript } = review.elements;
  const audio = review.querySelector("audio");
  transcript.selectionStart = transcript.value.length;
  for (const button of review.querySelectorAll("[data-mark]")) {
    button.addEventListener("click", () => {
      const { selectionStart, selectionEnd } = transcript;
      transcript.setRangeText(` ${button.dataset.mark} `, selectionStart, selectionEnd, "end");
      transcript.focus();
    });
  }
  document.addEventListener("keydown", (event) => {
    // AltGr, with which Czech keyboards type, counts as Alt and Ctrl.
    const shortcut = event.altKey && !event.ctrlKey && review.querySelector(`[data-key="${event.code || "none"}"]`);
    if (shortcut) {
      shortcut.click();
    } else if (event.key === "Enter" && event.target.matches("textarea") && !event.isComposing) {
      if (!event.repeat) review.requestSubmit();
    } else if (event.key === "Escape" && audio) {
      audio.currentTime = 0;
      audio.play();
    } else {
      return;
    }
    event.preventDefault();
  });
}
