"""Start LibreOffice Calc and pass it jobs. Run by a Python that has `uno`.

Its arguments are the command that starts Calc. Each line of its input is a list of jobs, in JSON,
and gets a line of results. Any error ends it, and Calc with it.

The steps run inside Calc, since every call from outside would wait for several threads to wake.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from threading import Timer

import uno
from com.sun.star.beans import NamedValue
from com.sun.star.connection import NoConnectException

STEPS = Path(__file__).with_name("calc_steps.py")
MOST_SECONDS = 1800  # for one line


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext(
        "com.sun.star.bridge.UnoUrlResolver", local
    )
    for _ in range(600):
        try:
            return resolver.resolve(f"uno:{pipe};StarOffice.ComponentContext")
        except NoConnectException:
            time.sleep(0.1)
    raise TimeoutError("Calc did not start")


def load_steps(context):
    loader = context.ServiceManager.createInstanceWithContext("com.sun.star.loader.Python", context)
    return loader.activate("Jobs", "", STEPS.as_uri(), None).createInstanceWithContext(context)


def main():
    pipe = f"pipe,name=sheetcnn{os.getpid()};urp"
    command = [*sys.argv[1:], "--norestore", f"--accept={pipe}"]
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    # Calc's Python takes its library from the first python3 on the PATH, which may be a venv's.
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    calc = subprocess.Popen(command, env=os.environ | {"PATH": path}, **quiet)
    try:
        context = connect(pipe)
        jobs = load_steps(context)
        for line in sys.stdin:
            limit = Timer(MOST_SECONDS, calc.terminate)
            limit.daemon = True
            limit.start()
            print(jobs.execute((NamedValue("jobs", line),)), flush=True)
            limit.cancel()
        context.getByName("/singletons/com.sun.star.frame.theDesktop").terminate()
        calc.wait(60)
    finally:
        calc.terminate()


if __name__ == "__main__":
    main()
