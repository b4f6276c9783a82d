// The whole view is in the address after "#", so a link, a reload and the Back button all keep it.

// Returns the fields of the present address.
function address() {
  return new URLSearchParams(location.hash.slice(1));
}

// Returns an address such as "#view=run&run=07-login". Empty fields are left out.
function addressOf(fields) {
  const parameters = new URLSearchParams();
  for (const [key, value] of Object.entries(fields)) {
    if (value) parameters.set(key, value);
  }
  return `#${parameters}`;
}

// Records a change that is already on the screen, with no new entry in the browser's history.
function updateAddress(changes) {
  const fields = { ...Object.fromEntries(address()), ...changes };
  history.replaceState(history.state, "", addressOf(fields));
}

// Returns the address of the view that says most about a run. Only an audit has a view of each.
function runAddress(run) {
  if (run.story) return addressOf({ view: "run", run: run.name });
  if (run.findings.length) return addressOf({ view: "findings", run: run.name });
  return addressOf({ view: "review", run: run.name });
}

function findingAddress(finding) {
  const { id, rule, run } = finding;
  return addressOf({ view: "findings", run: run?.name, rule, open: id });
}
