"""Does a lens's job in a process of its own, which can be ended at any moment. Its workers end with it."""

import asyncio
import logging
import os
import pickle
import sys
import threading
from collections.abc import Callable

from rfckit.analysis.analysis import Analysis
from rfckit.documents.tree import Tree
from rfckit.errors import RfckitError
from rfckit.findings import Text
from rfckit.lsp.lenses import LensResult

LensJob = Callable[[Analysis], LensResult]
_FAILED = Text("The run ended without a result; the server's log has the cause", "运行中断，原因见服务器日志")


async def run_in_process(job: LensJob, analysis: Analysis, tree: Tree) -> LensResult:
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe)
    assert process.stdin
    assert process.stdout
    try:
        process.stdin.write(pickle.dumps((job, analysis.source, analysis.project, tree)))
        answer = await process.stdout.read()
    finally:
        process.stdin.close()
    await process.wait()
    return pickle.loads(answer) if answer else LensResult(_FAILED, [(1, _FAILED)])


def _serve() -> None:
    """Ends when its standard input does, which the server closes to cancel it, and also by being killed."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    job, *reading = pickle.load(sys.stdin.buffer)
    threading.Thread(target=lambda: os._exit(len(os.read(0, 1))), daemon=True).start()
    try:
        pickle.dump(job(Analysis(*reading)), answers)
    except RfckitError as error:
        pickle.dump(LensResult(error.text, [(1, error.text)]), answers)
    except Exception as error:
        logging.getLogger(__name__).error("the lens failed: %r", error)
    answers.close()


if __name__ == "__main__":
    _serve()
