// Streamlit sends this file with every answer, so it only fetches the rest, once.

function attach(tag, properties) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror }));
  });
}

async function load(folder) {
  const [explorer] = await Promise.all([
    import(`${folder}explorer.js`),
    ...["explorer.css", "stage.css", "train.css", "lesson.css"].map((name) => attach("link", { rel: "stylesheet", href: folder + name })),
    attach("script", { src: `${folder}plotly.min.js` }),
  ]);
  return explorer;
}

export default function ({ parentElement, data, setStateValue }) {
  const answer = JSON.parse(new TextDecoder().decode(data));
  // Kept on the window, because Streamlit may evaluate this file anew on each page.
  const modules = window.pbcoreModules ??= load(`${location.origin}${answer.root}api/static/${answer.version}/`);
  modules.then(
    (explorer) => explorer.show(parentElement, answer, setStateValue),
    () => parentElement.replaceChildren("Part of the page did not load. Reload to try again."),
  );
}
