versions: "<=0.1.1"
instructions: "{{package}}/../../playwright/lib/skill/SKILL.md"
verbs:
  findElement: &no_search { unsupported: this release cannot search a snapshot. }
  findText: *no_search
  diff: { unsupported: this release only links to a whole snapshot. }
  newTab: { calls: [{ argv: [tab-new] }, { argv: [goto, "{{url}}"] }] }
  network: { argv: [network] }
  offline: { workaround: true, argv: [run-code, "async page => { await page.context().setOffline({{offline}}); }"] }
  startVideo: { programs: [ffmpeg], argv: [video-start], when: { file: video.webm } }
  stopVideo: { argv: [video-stop, --filename=video.webm] }
