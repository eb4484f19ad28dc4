let starSize = 2;
{
  const apply = (props) => { starSize = props.stars; };
  apply(dc_set_props({
    "stars": { "label": "Star size", "type": "slider", "min": 1, "max": 9, "step": 0.25, "value": 2 },
  }));
  window.addEventListener("dc:propschange", (event) => apply(event.detail.props));
}
const pen = document.querySelector("canvas").getContext("2d");
const stars = Array.from({ length: 160 }, () => [Math.random() * 900, Math.random() * 500]);
function draw(time) {
  pen.clearRect(0, 0, 900, 500);
  pen.fillStyle = "#dfe6ff";
  for (const [x, y] of stars) {
    pen.beginPath();
    pen.arc((x + time / 40) % 900, y, starSize, 0, Math.PI * 2);
    pen.fill();
  }
  requestAnimationFrame(draw);
}
draw(0);
