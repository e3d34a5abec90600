"""The HTTP interface: each route is a lesson's settings record and the function that answers it."""

import asyncio
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import segno
from fastapi import APIRouter, HTTPException, Query, Request, Response

from app.lessons import dice, evidence, jumps
from app.lessons.hyperboloid import fits, inspection, observation, runs, simulations
from app.lessons.hyperboloid import settings as source
from app.lessons.hyperboloid.lab import Lab
from app.lessons.random_generation import analysis, group
from app.lessons.random_generation import settings as minds
from app.lessons.random_generation.table import Tables
from app.lessons.settings import InputError, Settings, at_most, setting
from app.web import caching
from app.web.errors import REFUSALS
from app.web.hosting import as_hosted
from app.web.jobs import Scheduler
from app.web.replies import JSON, NDJSON, DownloadReply, JobReply, csv_lines, json_line

LARGEST_BODY = 4_000_000  # bytes
UPLOAD_SECONDS = 60


class ReplyOptions(Settings):
    progress: bool = setting(False, "Progress", "Send JSON lines: any reports of progress, and then the result.")
    release: Annotated[str, at_most(40)] = setting(
        "", "Release", "When this is the release that /healthz names, the reply may be cached for good."
    )


class QrSettings(Settings):
    text: Annotated[str, at_most(2_000)] = setting("", "Text", "The link to encode, in at most 2,000 characters.")

    @property
    def private(self) -> bool:
        return True


def qr_code(settings: QrSettings) -> dict[str, str]:
    try:
        code = segno.make_qr(settings.text, error="l")
    except segno.DataOverflowError:
        raise InputError("text is too long for a QR code.") from None
    svg = io.BytesIO()
    code.save(svg, kind="svg", light="white", omitsize=True, xmldecl=False)
    return {"svg": svg.getvalue().decode()}


@dataclass(frozen=True)
class Route:
    path: str
    summary: str
    settings: type[Settings]
    answer: Callable[[Any], Any]
    streamed: bool = False  # `answer` yields records


def routes(lab: Lab, tables: Tables) -> list[Route]:
    def hyperboloid(
        name: str, summary: str, settings: type[Settings], answer: Callable[[Lab, Any], Any], streamed: bool = False
    ) -> Route:
        return Route(f"hyperboloid/{name}", summary, settings, partial(answer, lab), streamed)

    return [
        hyperboloid(
            "observation", "The true posterior and the surrogate", source.ObservationSettings, observation.scene
        ),
        hyperboloid("rejection", "Rejection ABC", source.RejectionSettings, runs.run_rejection),
        hyperboloid("scores", "Rejection's scores at each rate", source.RejectionSettings, runs.score_rates),
        hyperboloid("smc", "SMC-ABC, a line a generation", source.SmcSettings, runs.run_smc, streamed=True),
        hyperboloid("repeats", "Scores, a line an observation", source.RepeatSettings, runs.run_repeats, streamed=True),
        hyperboloid("inspection", "One simulation, compared", source.InspectionSettings, inspection.inspect),
        hyperboloid(
            "fit",
            "A GLLiM fit",
            source.SurrogateSettings,
            lambda lab, asked: fits.describe_fit(lab.fits, asked.components),
        ),
        Route("dice", "ABC for a number of dice", dice.DiceSettings, dice.run_dice),
        Route("random-generation/person", "One sequence", minds.PersonSettings, partial(analysis.run_person, tables)),
        Route(
            "random-generation/confusion",
            "How often model choice is right",
            minds.ConfusionSettings,
            partial(analysis.run_confusion, tables),
        ),
        Route("evidence", "Two estimates of a Bayes factor", evidence.EvidenceSettings, evidence.run_evidence),
        Route("evidence/exact", "The closed-form Bayes factor", evidence.CountsSettings, evidence.exact_with_map),
        Route("random-walk", "A Metropolis random walk", jumps.WalkSettings, jumps.run_walk),
        Route("change-points", "Reversible jump on the coal data", jumps.ChangePointSettings, jumps.run_change_points),
        Route("qr", "A link as a QR code", QrSettings, qr_code),
    ]


class Api:
    def __init__(self, lab: Lab, tables: Tables, scheduler: Scheduler, hosted: dict[str, Any], release: str) -> None:
        self.tables, self.scheduler, self.hosted, self.release = tables, scheduler, hosted, release
        self.router = APIRouter(prefix="/api", responses=REFUSALS)
        for route in routes(lab, tables):
            content: dict[str, Any] = {NDJSON: {}} if route.streamed else {JSON: {}, NDJSON: {}}
            self._add(route.path, route.summary, route.settings, partial(self._compute, route), content)
        self._add("hyperboloid/table.csv", "The reference table", source.TableSettings, self._table, {"text/csv": {}})
        upload = {"requestBody": {"required": True, "content": {"text/csv": {"schema": {"type": "string"}}}}}
        self._add("random-generation", "A class's CSV", minds.ClassSettings, self._class, {JSON: {}}, upload)

    def _add(
        self,
        path: str,
        summary: str,
        model: type[Settings],
        reply: Callable[[Request, Any, str, dict[str, str]], Any],
        content: dict[str, Any],
        body: dict[str, Any] | None = None,
    ) -> None:
        async def endpoint(request: Request, asked: Any) -> Any:
            settings = asked.model_dump_json(exclude=set(ReplyOptions.model_fields))
            key = caching.digest(self.release.encode(), path.encode(), settings.encode())
            if asked.private or asked.progress:
                return await reply(request, asked, key, {"Cache-Control": caching.NEVER})
            lifetime = caching.FOR_GOOD if asked.release == self.release else caching.BRIEFLY
            headers = {"Cache-Control": lifetime, "ETag": caching.validator(key)}
            if caching.still_fresh(request, key):
                return Response(status_code=304, headers=headers)
            return await reply(request, asked, key, headers)

        endpoint.__annotations__["asked"] = Annotated[as_hosted(model, self.hosted, ReplyOptions), Query()]
        self.router.add_api_route(
            f"/{path}",
            endpoint,
            methods=["POST" if body else "GET"],
            summary=summary,
            operation_id=path.replace("/", "-"),
            response_model=None,
            response_class=Response,
            responses={200: {"content": content}},
            openapi_extra=body,
        )

    async def _compute(self, route: Route, request: Request, asked: Any, key: str, headers: dict[str, str]) -> Response:
        def produce() -> Iterator[bytes]:
            return map(json_line, route.answer(asked) if route.streamed else [route.answer(asked)])

        job = self.scheduler.job(key, produce, asked.heavy, keep=not asked.private)
        return JobReply(job, headers, route.streamed, asked.progress)

    async def _table(self, request: Request, asked: Any, key: str, headers: dict[str, str]) -> Response:
        def pieces() -> Iterator[bytes]:
            yield ",".join(["theta1", "theta2", *(f"y{n + 1}" for n in range(asked.count))]).encode() + b"\n"
            yield from map(csv_lines, simulations.table_rows(asked.table, asked.count))

        headers["Content-Disposition"] = 'attachment; filename="reference-table.csv"'
        return DownloadReply(self.scheduler.transfers, pieces(), "text/csv", headers)

    async def _class(self, request: Request, asked: Any, key: str, headers: dict[str, str]) -> Response:
        too_large = HTTPException(413, f"An upload may be at most {LARGEST_BODY // 10**6} MB.")
        if int(request.headers.get("content-length", 0)) > LARGEST_BODY:
            raise too_large
        received = bytearray()
        try:
            with self.scheduler.transfers.place():
                async with asyncio.timeout(UPLOAD_SECONDS):
                    async for piece in request.stream():
                        received += piece
                        if len(received) > LARGEST_BODY:
                            raise too_large
        except TimeoutError:
            raise HTTPException(408, f"An upload may take at most {UPLOAD_SECONDS} seconds.") from None
        body = bytes(received)
        job = self.scheduler.job(
            caching.digest(key.encode(), body),
            lambda: [json_line(group.run_class(self.tables, asked, body))],
            heavy=len(body) > 20_000,
            keep=False,
        )
        return JobReply(job, headers, streamed=False, progress=False)
