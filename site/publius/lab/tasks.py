from django.apps import apps

from chains.progress import Progress
from publius.jobs.models import Job
from publius.jobs.registry import handler
from publius.lab import building
from publius.lab.models import Answer
from publius.lab.subjects import open_saved, solve


@handler("lab.build")
def build(job: Job, progress: Progress) -> None:
    row = apps.get_model("lab", job.arguments["model"]).objects.get(pk=job.arguments["id"])
    if row.revision == job.arguments["revision"] and not row.is_ready:
        building.build(row, progress)


@handler("lab.simulate")
@handler("lab.answer", quick=True)
def answer(job: Job, progress: Progress) -> None:
    asked = Answer.objects.select_related("chain").get(pk=job.arguments["answer"])
    progress("Working it out", 0)
    result = solve(open_saved(asked.chain.result), asked.question, asked.options, progress)
    Answer.objects.filter(pk=asked.pk).update(result=result)
