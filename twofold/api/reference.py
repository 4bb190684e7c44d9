"""An OpenAPI schema, arranged for the page that shows it."""

from collections import defaultdict
from typing import Any, NamedTuple

Json = dict[str, Any]
_TYPES = {"string": "text", "integer": "whole number", "boolean": "true or false"}


class Field(NamedTuple):
    name: str
    holds: str
    shape: str  # The name of the shape that it holds, if any.
    required: bool
    description: str


class Route(NamedTuple):
    id: str
    method: str
    path: str
    summary: str
    description: str
    public: bool
    query: list[Field]
    body: list[Field]
    reply: str  # A shape's name, or a media type.


def _shape(schema: Json) -> str:
    parts = schema.get("anyOf") or [schema.get("items", schema)]
    return next((part["$ref"].rpartition("/")[2] for part in parts if "$ref" in part), "")


def _holds(schema: Json) -> str:
    if "anyOf" in schema:
        return " or ".join(map(_holds, schema["anyOf"]))
    if "enum" in schema:
        return " | ".join(schema["enum"])
    if "items" in schema:
        return "list"
    if "minimum" in schema and "maximum" in schema:
        return f"{schema['minimum']:,} to {schema['maximum']:,}"
    kind: str = schema.get("type", "object")
    return _TYPES.get(kind, kind)


def _field(name: str, schema: Json, required: bool) -> Field:
    default = f", default {schema['default']}" if schema.get("default") else ""
    return Field(name, _holds(schema) + default, _shape(schema), required, schema.get("description", ""))


def _fields(shape: Json) -> list[Field]:
    required = shape.get("required", ())
    fields = [_field(name, schema, name in required) for name, schema in shape["properties"].items()]
    return sorted(fields, key=lambda field: not field.required)


def reference(schema: Json) -> Json:
    shapes, groups, in_place = schema["components"]["schemas"], defaultdict(list), set()
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            [(media_type, reply)] = operation["responses"][200]["content"].items()
            sent = operation.get("requestBody")
            body = _shape(sent["content"]["application/json"]["schema"]) if sent else ""
            route = Route(
                operation["operationId"],
                method.upper(),
                path,
                operation["summary"],
                operation.get("description", ""),
                "security" not in operation,
                [
                    _field(p["name"], p["schema"], p["required"])
                    for p in operation["parameters"]
                    if p["in"] == "query"
                ],
                _fields(shapes[body]) if body else [],
                _shape(reply["schema"]) or media_type,
            )
            groups[operation["tags"][0]].append(route)
            in_place.add(body)
    # A body is shown with its route, and needs no place among the replies unless it is one.
    in_place -= {route.reply for routes in groups.values() for route in routes}
    listed = {
        name: (shape.get("description", ""), _fields(shape))
        for name, shape in sorted(shapes.items())
        if name not in in_place
    }
    return {"about": schema["info"]["description"], "groups": groups, "shapes": listed}
