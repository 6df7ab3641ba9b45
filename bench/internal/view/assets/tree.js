"use strict";
(() => {
  const byId = (id) => document.getElementById(id);
  const { rows, cols, holes, root } = JSON.parse(byId("tree").textContent);
  const rowHeight = 23;
  const count = (n) => n.toLocaleString("en");
  // A number that is cut short would read as another cell's.
  const labelWidth = (cell) => 8 + 9 * String(cell).length;
  const centre = (cell) => [((cell - 1) % cols) + 0.5, Math.floor((cell - 1) / cols) + 0.5];

  function shape(name, attributes, text = "") {
    const element = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    element.textContent = text;
    return element;
  }

  function drawBoard(cells) {
    const shapes = [];
    for (let cell = 1; cell <= rows * cols; cell++) {
      if (holes?.includes(cell)) continue;
      const [x, y] = centre(cell);
      shapes.push(shape("rect", { x: x - 0.46, y: y - 0.46, width: 0.92, height: 0.92, class: "cell" }));
      shapes.push(shape("text", { x: x - 0.42, y: y - 0.2 }, cell));
    }
    const [cx, cy] = centre(cells.at(-1));
    shapes.push(shape("polyline", { points: cells.map(centre).join(" ") }), shape("circle", { cx, cy, r: 0.2 }));
    byId("board").setAttribute("viewBox", `0 0 ${cols} ${rows}`);
    byId("board").replaceChildren(...shapes);
  }

  const describe = (node) => `${count(node.recursions)} recursions, of which ${count(node.live)} lie on some tour; ${count(node.tours)} tours`;

  // draw shows the subtree at the end of a path of nodes from the root.
  function draw(chosen) {
    const buttons = [];
    const pixels = byId("flame").clientWidth;
    let depth = 0;
    function place(path, left, width) {
      const node = path.at(-1);
      const button = document.createElement("button");
      const live = (100 * node.live) / node.recursions;
      button.type = "button";
      button.className = "frame";
      button.textContent = width * pixels >= labelWidth(node.cell) ? node.cell : "";
      button.title = `cell ${node.cell}: ${describe(node)}`;
      Object.assign(button.style, {
        left: `${100 * left}%`, width: `${100 * width}%`, top: `${rowHeight * (path.length - 1)}px`,
        background: `linear-gradient(to right, var(--own) ${live}%, var(--runtime) ${live}%)`,
      });
      button.onclick = () => draw(path);
      buttons.push(button);
      depth = Math.max(depth, path.length);
      if (path.length < chosen.length) return place(chosen.slice(0, path.length + 1), 0, 1);
      for (const child of node.children ?? []) {
        const childWidth = (width * child.recursions) / node.recursions;
        if (childWidth > 0.002) place([...path, child], left, childWidth);
        left += childWidth;
      }
    }
    place([root], 0, 1);
    byId("flame").replaceChildren(...buttons);
    byId("flame").style.height = `${rowHeight * depth}px`;
    const cells = chosen.map((node) => node.cell);
    byId("status").textContent = `After ${cells.join(" ")}: ${describe(chosen.at(-1))}.`;
    drawBoard(cells);
  }

  byId("reset").onclick = () => draw([root]);
  draw([root]);
})();
