import pytest

import kerngauge as kg


@pytest.fixture(params=[info.id for info in kg.devices()])
def device(request):
    return request.param
