import kerngauge as kg
import pytest


@pytest.fixture(params=[info.id for info in kg.devices()])
def device(request):
    return request.param
