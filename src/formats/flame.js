"use strict";
for (const graph of document.querySelectorAll(".flame")) {
  const bars = [...graph.querySelectorAll(".frame > button")];
  const search = graph.querySelector("[type=search]");
  const fromBase = graph.querySelector("[type=checkbox]");
  const status = graph.querySelector("output");
  const nameOf = (bar) => bar.title.slice(0, bar.title.lastIndexOf(": "));
  const callerOf = (frame) => frame.parentNode.closest(".frame");

  const zoom = (bar) => {
    for (const other of bars) other.parentNode.classList.remove("zoomed", "narrowed");
    for (let frame = bar.parentNode; frame; frame = callerOf(frame)) {
      frame.classList.add("zoomed");
      callerOf(frame)?.classList.add("narrowed");
    }
  };

  // A frame's share of the benchmark, or 0 if it lies within another match, which counts it.
  const shareOf = (frame) => {
    const side = fromBase.checked ? "--base" : "--head";
    let share = 1;
    for (let at = frame; at; at = callerOf(at)) {
      if (at !== frame && at.firstElementChild.matches(".found")) return 0;
      share *= parseFloat(at.style.getPropertyValue(side)) / 100;
    }
    return share;
  };

  const find = () => {
    const text = search.value.toLowerCase();
    const matches = (bar) => nameOf(bar).toLowerCase().includes(text);
    const found = text ? bars.slice(1).filter(matches) : [];
    for (const bar of bars) bar.classList.toggle("found", found.includes(bar));
    const share = found.reduce((sum, bar) => sum + shareOf(bar.parentNode), 0);
    status.value = text ? `${found.length} found, ${(100 * share).toFixed(1)}% of the time` : "";
  };

  for (const bar of bars) {
    bar.onclick = () => zoom(bar);
    bar.onfocus = () => (status.value = bar.title);
  }
  search.oninput = find;
  fromBase.onchange = () => {
    graph.classList.toggle("from-base", fromBase.checked);
    zoom(bars[0]);
    find();
  };
  graph.onkeydown = (event) => {
    if (event.key === "Escape") zoom(bars[0]);
  };
  graph.querySelector("nav").hidden = false;
}
