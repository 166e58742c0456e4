// Puts back the one flow that the scenarios edit, and turns off the tips, which are chosen at random.
const FLOWS = [
  { id: 'flow1', type: 'tab', label: 'Greenhouse' },
  {
    id: 'timer1',
    type: 'inject',
    z: 'flow1',
    name: 'Morning timer',
    props: [{ p: 'payload' }],
    payload: '',
    payloadType: 'date',
    repeat: '',
    crontab: '',
    once: false,
    onceDelay: 0.1,
    topic: '',
    x: 200,
    y: 120,
    wires: [[]],
  },
];
const SETTINGS = { editor: { view: { 'view-show-tips': false } } };

for (const [path, body] of Object.entries({ flows: FLOWS, 'settings/user': SETTINGS })) {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(`${process.env.TOOLMETER_SITE}/${path}`, init);
  if (!response.ok) throw new Error(`POST /${path} answered ${response.status}: ${await response.text()}`);
}
