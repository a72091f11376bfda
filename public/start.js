// Starts the viewer on the served site. The offline file has a start of its own.
try {
  const glue = await import(new URL("viewer.js", import.meta.url).href);
  await glue.default();
} catch (error) {
  document.querySelector("#whyplan-summary p")?.replaceChildren(`It could not start: ${error}`);
}

export {};
