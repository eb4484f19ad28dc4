document.querySelector("button").addEventListener("click", (event) => {
  event.target.textContent = "Six beds free tonight";
});
