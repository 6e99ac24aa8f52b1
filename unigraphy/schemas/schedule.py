"""When a job is refreshed."""

from datetime import datetime
from zoneinfo import ZoneInfo

from pydantic import field_validator

from unigraphy.schemas.checking import Strict


class Schedule(Strict):
    cron: str
    timezone: str = "UTC"

    @field_validator("cron")
    @classmethod
    def _is_cron(cls, cron: str) -> str:
        from cronsim import CronSim, CronSimError

        try:
            if len(cron.split()) != 5:
                raise CronSimError("it needs five fields")
            next(CronSim(cron, datetime.now()))
        except (CronSimError, StopIteration) as error:
            raise ValueError(f"'{cron}' is not a cron expression such as '0 3 * * mon': {error}.") from None
        return " ".join(cron.split())

    @field_validator("timezone")
    @classmethod
    def _is_zone(cls, name: str) -> str:
        try:
            return ZoneInfo(name).key
        except KeyError, ValueError, OSError:
            raise ValueError(f"unknown time zone '{name}'. Write one such as America/Mexico_City.") from None

    def next_after(self, moment: datetime) -> datetime:
        from cronsim import CronSim

        return next(CronSim(self.cron, moment.astimezone(ZoneInfo(self.timezone))))
