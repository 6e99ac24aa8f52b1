"""A schedule as a crontab line, as systemd's units, or as a task for Windows' Task Scheduler."""

import re
import shlex
import subprocess
import sys
from collections.abc import Collection
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING
from xml.sax.saxutils import escape

from cronsim import CronSim

from unigraphy.errors import UserError

if TYPE_CHECKING:
    from unigraphy.jobs.schedule import Recurring

DAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]


def crontab_line(job: Recurring) -> str:
    """cron only asks whether a refresh is due: it knows neither time zones nor missed runs."""
    command = [sys.executable, *_arguments_to_poll(job)]
    if any(sign in part for part in command for sign in "\n\\"):
        raise UserError("a crontab cannot hold a path with a line break or a backslash.")
    minutes = "*" if _minutes_between_polls(job) == 1 else "*/5"
    return f"{minutes} * * * * " + shlex.join(command).replace("%", r"\%")


def windows_task(job: Recurring) -> str:
    """XML for `schtasks /create /xml`. Like cron, the task asks whether a refresh is due.

    It is ASCII and declares no encoding, so it survives both cmd's `>` and PowerShell's, which writes UTF-16.
    """
    windowless = Path(sys.executable).with_name("pythonw.exe")
    program = windowless if windowless.is_file() else sys.executable
    arguments = _arguments_to_poll(job)
    if re.search("%.*%", f"{program} {arguments}"):
        raise UserError("Task Scheduler would read what stands between two % signs as a variable. Rename it.")
    task = f"""\
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <TimeTrigger>
      <Repetition><Interval>PT{_minutes_between_polls(job)}M</Interval></Repetition>
      <StartBoundary>2000-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
  </Settings>
  <Actions>
    <Exec>
      <Command>"{escape(str(program))}"</Command>
      <Arguments>{escape(subprocess.list2cmdline(arguments))}</Arguments>
    </Exec>
  </Actions>
</Task>"""
    return task.encode("ascii", "xmlcharrefreplace").decode()


def _arguments_to_poll(job: Recurring) -> list[str]:
    times = ["--cron", job.schedule.cron, "--timezone", job.schedule.timezone]
    return ["-m", "unigraphy", "schedule", str(job.job_file), "--once", *job.options, *times]


def _minutes_between_polls(job: Recurring) -> int:
    return 1 if any(minute % 5 for minute in CronSim(job.schedule.cron, datetime.now()).minutes) else 5


def systemd_units(job: Recurring) -> str:
    command = " ".join(map(_systemd_word, job.command()))
    calendars = "\n".join(
        f"OnCalendar={times} {job.schedule.timezone}" for times in _calendars(job.schedule.cron)
    )
    return f"""\
# ~/.config/systemd/user/unigraphy-refresh.service
[Service]
Type=oneshot
ExecStart={command}

# ~/.config/systemd/user/unigraphy-refresh.timer
# Start it with: systemctl --user enable --now unigraphy-refresh.timer
[Timer]
{calendars}
Persistent=true

[Install]
WantedBy=timers.target"""


def _systemd_word(word: str) -> str:
    for sign, escaped in {"\\": "\\\\", '"': '\\"', "\n": "\\n", "%": "%%", "$": "$$"}.items():
        word = word.replace(sign, escaped)
    return f'"{word}"'


def _calendars(cron: str) -> list[str]:
    """cron fires on the day of the month or the day of the week; one calendar needs both."""
    fields = CronSim(cron, datetime.now())
    if not all(isinstance(day, int) and day >= 0 for day in [*fields.days, *fields.weekdays]):
        raise UserError(f"a systemd timer cannot hold the days of '{cron}'. Print a crontab line.")
    names = dict.fromkeys(name for day, name in enumerate(DAYS) if day in fields.weekdays)
    weekdays = "" if len(names) == 7 else ",".join(names) + " "
    months, days = _listed(fields.months, 12), _listed(fields.days, 31)
    time = f"{_listed(fields.hours, 24)}:{_listed(fields.minutes, 60)}:00"
    if fields.day_and:
        return [f"{weekdays}*-{months}-{days} {time}"]
    return [f"*-{months}-{days} {time}", f"{weekdays}*-{months}-* {time}"]


def _listed(values: Collection[int], possible: int) -> str:
    return "*" if len(values) == possible else ",".join(f"{value:02}" for value in sorted(values))
