// Keeps the secret by which this browser owns its projects, where only pages of this origin can read it.
const NAME = "assortlab_owner";

function keep({ secret, overrules }) {
  // Version 0.2 kept it in a cookie, which the browser sends to every port of the host.
  const inCookie = document.cookie.match(new RegExp(`(?:^|; )${NAME}=([0-9a-f]{64})(?:;|$)`))?.[1];
  const kept = overrules ? secret : (localStorage.getItem(NAME) ?? inCookie ?? secret);
  localStorage.setItem(NAME, kept);
  if (inCookie === kept || overrules) document.cookie = `${NAME}=; max-age=0; path=/`;
  return kept;
}

export default function ({ data, setStateValue }) {
  let kept = data.secret;
  try {
    kept = keep(data);
  } catch {
    // Storage is blocked, so the secret lasts as long as this tab's session.
  }
  if (kept !== data.secret || data.awaited) setStateValue("secret", kept);
}
