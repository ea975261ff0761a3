"""The processes that run the stages: Celery workers, the local pool and the splitter."""
