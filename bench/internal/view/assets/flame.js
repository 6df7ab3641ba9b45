"use strict";
(() => {
  const byId = (id) => document.getElementById(id);
  const profiles = JSON.parse(byId("profiles").textContent);
  const rowHeight = 23;
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  const childrenOf = (frame) => frame.children ?? [];
  let zoom = []; // the frames from the root to the one in focus

  // costs gives each function's part of a whole: with its callees, or its own alone.
  function costs(profile, whole, ownOnly) {
    const byName = new Map();
    (function visit(frame) {
      const callees = ownOnly ? childrenOf(frame).reduce((sum, child) => sum + child.value, 0) : 0;
      const name = frame === profile.root ? "" : frame.name;
      byName.set(name, (byName.get(name) ?? 0) + (whole * (frame.value - callees)) / (profile.root.value || 1));
      childrenOf(frame).forEach(visit);
    })(profile.root);
    return byName;
  }

  function scaled(value, units, step) {
    while (value >= step && units.length > 1) [value, units] = [value / step, units.slice(1)];
    return `${Number(value.toPrecision(3))} ${units[0]}`;
  }

  // measureOf says how two profiles are compared: by the cost of one call where both know it, and otherwise by shares.
  function measureOf(profile, base) {
    if (!profile.perCall || !base.perCall || profile.kind !== base.kind) {
      return { now: 1, before: 1, write: percent, note: "As shares of each profile, since the cost of one call is not known for both." };
    }
    const write = (value) => (profile.kind === "cpu" ? scaled(value, ["ns", "µs", "ms", "s"], 1000) : scaled(value, ["B", "KiB", "MiB", "GiB"], 1024));
    return { now: profile.perCall, before: base.perCall, write, note: `Each function's own cost in one call, which went from ${write(base.perCall)} to ${write(profile.perCall)} in all.` };
  }

  function fillTable(body, rows, rightAligned) {
    body.replaceChildren();
    for (const cells of rows) {
      const row = body.insertRow();
      cells.forEach((text, column) => {
        const cell = row.insertCell();
        cell.textContent = text;
        cell.classList.toggle("right", rightAligned(column));
      });
    }
  }

  function showDifference(profile, base) {
    byId("difference").hidden = !base;
    if (!base) return;
    const measure = measureOf(profile, base);
    const now = costs(profile, measure.now, true);
    const before = costs(base, measure.before, true);
    const write = (value) => (value === 0 ? "-" : measure.write(value));
    byId("measure").textContent = measure.note;
    const rows = [...new Set([...now.keys(), ...before.keys()])]
      .filter((name) => name !== "")
      .map((name) => ({ name, from: before.get(name) ?? 0, to: now.get(name) ?? 0 }))
      .filter((row) => row.from !== row.to)
      .sort((a, b) => Math.abs(b.to - b.from) - Math.abs(a.to - a.from))
      .slice(0, 10)
      .map(({ name, from, to }) => [name, write(from), write(to), `${to > from ? "▲" : "▼"} ${write(Math.abs(to - from))}`]);
    fillTable(byId("changes"), rows, (column) => column > 0);
  }

  const linesOf = (profile, frame) => (profile.lines ?? []).filter((line) => line.function === frame.name);

  // showSource lists the function in focus. At first that is the hottest, whole, if its source was at hand.
  function showSource(profile, focus) {
    const listing = profile.listing ?? [];
    let [title, lines] = ["The hottest lines", (profile.lines ?? []).slice(0, 10)];
    if (listing.length > 0 && (focus === profile.root || focus.name === listing[0].function)) {
      [title, lines] = [`The source of ${listing[0].function}`, listing];
    } else if (linesOf(profile, focus).length > 0) {
      [title, lines] = [`The hottest lines of ${focus.name}`, linesOf(profile, focus)];
    }
    const cost = (line) => {
      if (!line.share) return "";
      return profile.cycles ? (line.share * profile.cycles).toFixed(2) : percent(line.share);
    };
    const placeOf = (line) => `${line.file.split("/").at(-1)}:${line.line}`;
    byId("source-title").textContent = title;
    fillTable(byId("source-head"), [[profile.cycles ? `cycles/${profile.unit}` : "share", "line", "source"]], (column) => column === 0);
    fillTable(byId("lines"), lines.map((line) => [cost(line), placeOf(line), line.source ?? ""]), (column) => column === 0);
  }

  function draw() {
    const profile = profiles[byId("profile").value];
    const base = profiles[byId("base").value];
    const query = byId("search").value.trim().toLowerCase();
    const matches = (frame) => query !== "" && frame.name.toLowerCase().includes(query);
    const measure = base && measureOf(profile, base);
    const now = base && costs(profile, measure.now, false);
    const before = base && costs(base, measure.before, false);
    document.querySelector(".key .plain").hidden = Boolean(base);
    document.querySelector(".key .changed").hidden = !base;
    const total = profile.root.value || 1;
    const amount = (value) => (profile.kind === "cpu" ? `${(value / 1e6).toFixed(0)} ms` : `${(value / 2 ** 20).toFixed(1)} MiB`);
    const describe = (frame) => `${frame.name}: ${percent(frame.value / total)}, ${amount(frame.value)}`;
    const buttons = [];
    const lineBoxes = [];
    let depth = 0;

    // placeLines opens a function into its lines, each as wide as its part of what they all cost.
    function placeLines(frame, row, left, width) {
      const lines = linesOf(profile, frame).sort((a, b) => a.line - b.line);
      const all = lines.reduce((sum, line) => sum + line.share, 0);
      for (const line of lines) {
        const box = document.createElement("span");
        box.className = "frame line";
        box.textContent = `${line.line}: ${line.source ?? ""}`;
        box.title = `${line.file}:${line.line}: ${percent(line.share)}\n${line.source ?? ""}`;
        const boxWidth = (width * line.share) / all;
        Object.assign(box.style, { left: `${100 * left}%`, width: `${100 * boxWidth}%`, top: `${rowHeight * row}px` });
        lineBoxes.push(box);
        left += boxWidth;
      }
      return lines.length > 0;
    }

    function place(path, row, left, width) {
      const frame = path.at(-1);
      const name = path.length === 1 ? "" : frame.name;
      const change = base ? (now.get(name) - (before.get(name) ?? 0)) / Math.max(measure.now, measure.before) : 0;
      const trend = Math.abs(change) < 0.02 ? "" : change > 0 ? "more" : "less";
      const button = document.createElement("button");
      button.type = "button";
      button.className = `frame ${trend}`;
      const origin = path.some((caller) => caller.origin === "allocator") ? "allocator" : frame.origin;
      if (base || origin) button.classList.add(base ? "library" : origin);
      button.classList.toggle("match", matches(frame));
      button.textContent = { more: "▲ ", less: "▼ ", "": "" }[trend] + frame.name;
      button.title = describe(frame);
      Object.assign(button.style, { left: `${100 * left}%`, width: `${100 * width}%`, top: `${rowHeight * row}px` });
      button.onclick = () => {
        zoom = path;
        draw();
        byId("flame").children[path.length - 1].focus();
      };
      buttons.push(button);
      if (path.length < zoom.length) {
        place(zoom.slice(0, path.length + 1), row + 1, 0, 1);
        return;
      }
      const callees = childrenOf(frame).reduce((sum, child) => sum + child.value, 0);
      const isOpen = path.length === zoom.length || (width > 0.2 && callees < frame.value / 10);
      if (path.length > 1 && isOpen && placeLines(frame, row + 1, left, width)) row++;
      depth = Math.max(depth, row + 1);
      for (const child of childrenOf(frame)) {
        const childWidth = (width * child.value) / frame.value;
        if (childWidth > 0.001) place([...path, child], row + 1, left, childWidth);
        left += childWidth;
      }
    }

    place([profile.root], 0, 0, 1);
    byId("flame").replaceChildren(...buttons, ...lineBoxes);
    byId("flame").style.height = `${rowHeight * depth}px`;
    const matched = (frame) => (matches(frame) ? frame.value : childrenOf(frame).reduce((sum, child) => sum + matched(child), 0));
    byId("status").textContent = describe(zoom.at(-1)) + (profile.samples && profile.kind === "cpu" ? ` · ${profile.samples.toLocaleString("en")} samples in all` : "") + (query ? ` · the search matches ${percent(matched(profile.root) / total)}` : "");
    showSource(profile, zoom.at(-1));
    showDifference(profile, base);
  }

  function reset() {
    zoom = [profiles[byId("profile").value].root];
    draw();
  }

  byId("base").add(new Option("nothing", "none"));
  profiles.forEach((profile, index) => {
    byId("profile").add(new Option(profile.title, index));
    byId("base").add(new Option(profile.title, index));
  });
  function choose() {
    const { base } = profiles[byId("profile").value];
    byId("base").value = base < 0 ? "none" : base;
    reset();
  }
  byId("profile").onchange = choose;
  byId("reset").onclick = reset;
  byId("base").onchange = byId("search").oninput = draw;
  choose();
})();
