"""Extracts schemas and source positions from Pydantic models. It judges nothing."""
