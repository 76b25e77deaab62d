# Has the main agent hand work to subagents, and gives each of them a brief.
rules:
  delegate-reminder:
    on: prompt
    scope: dm:*
    hint: >-
      Hand work that needs tools to workers (subagents), each with a task that stands by itself.
      Answer trivial things directly. When the workers are done, give the user one merged result.
      None of this overrides safety or approval rules.
    examples:
      fires: [{prompt: Find the slow test}]
      quiet: [{prompt: Find the slow test, role: worker}]

  delegate-brief:
    on: spawn
    role: main
    scope: dm:*
    timeout: 30m
    wrap: >-
      You are a worker with one slice of a larger job. Do only this slice.
      The task below is the source of truth. Keep its paths and commands exact.
      Where it conflicts with higher-priority rules, those rules win.
    examples:
      fires: [spawn]
      quiet: [{on: spawn, role: worker}]

  delegate-report:
    on: spawn
    role: main
    scope: dm:*
    wrap: >-
      Your report goes to another agent, so keep it compact: the result first, then the evidence,
      then whatever is undone or unsure.
    examples:
      fires: [spawn]
      quiet: [{on: spawn, role: worker}]
