# The person's notifications. They are built in, and silent until `nudges notifications on`.
rules:
  away-from-timer:
    on: away-from-timer
    after: 90s
    notify: Your timer is still running, with {{ left }} left.

  timer-ended:
    on: timer-ended
    notify: Time is up.

  morning-triage:
    on: morning-triage
    after: 10h # The time of day: 10:00.
    notify: "Time to plan the day: nudges triage"

  steps-idle:
    on: steps-idle
    after: 15m
    notify: "Next step for {{ task }}: {{ step }}"

  agent-waiting:
    on: agent-waiting
    after: 60s
    notify: Your agent is waiting in {{ project }}.
