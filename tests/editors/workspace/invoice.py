from openai import OpenAI
from pydantic import BaseModel


class Invoice(BaseModel):
    number: str
    totals: dict[str, float]


class Receipt(BaseModel):
    shop: str


def read_invoice(text: str):
    return OpenAI().responses.parse(model="gpt-5", input=text, text_format=Invoice)


def read_receipt(text: str):
    return OpenAI().chat.completions.parse(model="gpt-5", messages=[], response_format=Receipt)
