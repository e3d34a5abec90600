import pytest

from tests.browser.visitor import PHONE, PROJECTOR, Visitor
from tests.support import chromium


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, server):
    """Opens a page. Any console error, or any request to another host, fails the test."""
    visitors = []

    def open_page(path="", phone=False, url=server.url, **options):
        device = {"viewport": PHONE, "has_touch": True, "is_mobile": True} if phone else {"viewport": PROJECTOR}
        visitors.append(Visitor(browser.new_context(**device | options).new_page(), url))
        return visitors[-1].open(path)

    yield open_page
    for visitor in visitors:
        visitor.page.context.close()
    for visitor in visitors:
        assert visitor.errors == []
        assert all(address.startswith((visitor.url, "data:", "blob:")) for address in visitor.requests)
