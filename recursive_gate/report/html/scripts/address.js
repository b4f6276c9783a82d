// The whole view is in the address after "#", so a link, a reload and the Back button all keep it.

function address() {
  return new URLSearchParams(location.hash.slice(1));
}

function addressOf(fields) {
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
}

// Records a change that is already on the screen, with no new step in the browser's history.
function remember(fields) {
  history.replaceState(history.state, "", addressOf({ ...Object.fromEntries(address()), ...fields }));
}

function runAddress(run) {
  return addressOf({ view: run.story ? "run" : "findings", run: run.name });
}

function findingAddress({ id, rule, run }) {
  return addressOf({ view: "findings", run: run?.name, rule, open: id });
}
