from rfckit.workers.remote.frameworks.base import Framework

Adapter = Framework
