// Ignores the second half of a double click on a button. The browser would drop the first reply,
// which is the only one that has the new cards.

document.addEventListener("click", (event) => {
  const button = event.target instanceof Element && event.target.closest("main form button");
  if (button && event.detail > 1) event.preventDefault();
});
