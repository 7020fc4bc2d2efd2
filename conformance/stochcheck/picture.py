"""A picture as plain data, so that a report can be drawn again from its record alone."""

from pydantic import BaseModel


class Picture(BaseModel):
    law: str = ""
    title: str
