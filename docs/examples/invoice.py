from openai import OpenAI
from pydantic import BaseModel


class Invoice(BaseModel):
    number: str
    totals: dict[str, float]


def read_invoice(text: str) -> Invoice | None:
    return OpenAI().responses.parse(model="gpt-5", input=text, text_format=Invoice).output_parsed
