"""The page's jobs, in headless Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from served import DIAGNOSIS, serve

TOKEN = "token-1234"
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def server():
    with serve(BEIWANG_TOKEN=TOKEN) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("google-chrome")
    if not path:
        assert "BEIWANG_REQUIRE_CHROMIUM" not in os.environ, "chromium is required and is not on PATH"
        pytest.skip("no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser, server):
    with browser.new_context(locale="en-GB") as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
        page.goto(server.url)
        page.get_by_label("Token").fill(TOKEN)
        press(page, "Sign in")
        expect(page.locator("#users-view")).to_be_visible()
        yield page
        assert faults == []


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def pick(page, user):
    page.get_by_label("User id").fill(user[:8])
    press(page, user)
    expect(page.locator("#name")).to_have_text(user)


def row(page, text):
    return page.locator(".rows li").filter(has=page.get_by_text(text, exact=True).and_(page.locator(".text")))


def test_a_memory_shows_when_it_came_from_what_words_and_what_it_replaced(page, server, user):
    server.call("observe", user=user, text="我住在北京", now="2026-03-02T12:00:00Z")
    server.call("observe", user=user, text="我现在住在杭州", now="2026-04-05T12:00:00Z")
    server.call("remember", user=user, text="备用钥匙放在鞋柜第二层")
    pick(page, user)
    home = row(page, "用户住在杭州")
    expect(home).to_contain_text("From: 我现在住在杭州")
    expect(home).to_contain_text("Apr 2026")
    press(home, "History")
    expect(home).to_contain_text("Replaced: 用户住在北京")

    page.get_by_role("searchbox").fill("钥匙在哪")
    press(page, "Search")
    expect(page.locator(".found .text")).to_have_text(["备用钥匙放在鞋柜第二层"])


def test_add_correct_and_delete(page, server, user):
    def correct(old, new):
        press(row(page, old), "Correct")
        row(page, old).get_by_role("textbox").fill(new)
        press(page, "Save")
        expect(row(page, old)).to_have_count(0)

    page.get_by_label("User id").fill(user)
    press(page, "Open")
    for text, kind in [
        ("我对花生过敏", "Remember"),
        ("我的预算是5000元", "Remember"),
        ("钥匙在鞋柜里", "Remember"),
        ("用英文回答", "As an instruction"),
    ]:
        page.locator("#new-text").fill(text)
        press(page, kind)
        expect(page.locator("#new-text")).to_be_empty()
    correct("用户对花生过敏", "我对芒果过敏")
    correct("用户的预算是5000元", "我的预算是8000元")
    correct("钥匙在鞋柜里", "钥匙在抽屉里")
    correct("只用英文回答", "用日文回答")
    assert sorted(server.facts(user)) == ["用户对芒果过敏", "用户的预算是8000元"]
    assert [it["value"] for it in server.call("instructions", user=user)] == ["日文"]
    expect(row(page, "钥匙在抽屉里")).to_be_visible()

    press(row(page, "用户对芒果过敏"), "Delete")
    press(page, "Cancel")
    assert len(server.facts(user)) == 2
    press(row(page, "用户对芒果过敏"), "Delete")
    press(page, "Yes, delete")
    expect(row(page, "用户对芒果过敏")).to_have_count(0)
    assert not any(word in str(server.call("export", user=user)) for word in ("芒果", "花生", "鞋柜"))


@pytest.mark.parametrize(
    ("said", "old", "new", "left"),
    [
        (
            "跟房东吵了一架，他要扣押金",
            "跟房东吵了一架，他要扣押金",
            "跟房东吵了一架，他要涨房租",
            "跟房东吵了一架，他要涨房租",
        ),
        ("跟房东吵了一架", "跟房东吵了一架", "跟房东吵了一架，后来和好了", "跟房东吵了一架，后来和好了"),
        ("我对花生过敏，我住在长沙", "用户对花生过敏", "我对花生油过敏，我住在长沙", "用户对花生油过敏"),
        ("我对花生过敏", "用户对花生过敏", "我女儿对花生过敏", "用户的女儿对花生过敏"),
        ("我住在长沙", "用户住在长沙", "长沙那套房子是空着的", "长沙那套房子是空着的"),
    ],
)
def test_a_correction_may_share_words_with_what_it_corrects(said, old, new, left, page, server, user):
    server.call("observe", user=user, text=said)
    pick(page, user)
    press(row(page, old), "Correct")
    row(page, old).get_by_role("textbox").fill(new)
    press(page, "Save")
    expect(page.get_by_role("status")).to_have_text("Corrected.")
    shown = page.locator("#memories .text").all_text_contents()
    assert (old in shown, left in shown) == (False, True), shown


def test_try_a_message_and_erase_the_user(page, server, user):
    server.call("remember", user=user, text="我对花生过敏")
    pick(page, user)
    page.locator("#draft").fill("我不吃辣，晚饭吃什么")
    press(page, "Show the memorandum")
    expect(page.locator("#outcome pre")).to_contain_text("用户对花生过敏")
    expect(page.locator("#outcome")).to_contain_text("Would learn: 用户不吃辣")
    assert server.facts(user) == ["用户对花生过敏"]

    press(page, "Erase this user")
    press(page, "Yes, delete")
    expect(page.get_by_role("status")).to_have_text("The user was erased.")
    expect(page.get_by_role("button", name=user)).to_have_count(0)
    assert server.facts(user) == []


def test_the_review_queue_in_chinese(page, server, user):
    server.call("observe", user=user, text=DIAGNOSIS, role="assistant")
    server.call("observe", session=user, text="已确认您患有胃炎。", role="assistant")
    press(page, "中文")
    page.reload()
    page.get_by_role("button", name="待审核 2").click()
    press(page.locator("#queue li", has_text="胃炎"), "拒绝")
    expect(page.locator("#queue li")).to_have_count(1)
    press(page, "批准")
    expect(page.locator("#queue")).to_have_text("没有待审核的内容。")
    assert (len(server.facts(user)), server.call("facts", session=user)) == (1, [])


def test_a_users_text_stays_text(page, server, user):
    markup = '<img src=x onerror="document.title=1"><b>$&</b>'
    server.call("remember", user=user + markup, text=f"招牌上写着{markup}")
    pick(page, user + markup)
    expect(page.locator("#memories")).to_contain_text(markup)
    press(page, "Delete")
    expect(page.get_by_role("dialog")).to_contain_text(markup)
    expect(page.locator("main img, aside img, dialog img, b")).to_have_count(0)


def test_a_wrong_token_and_a_refused_call_are_told(page, user):
    page.get_by_label("User id").fill(user)
    press(page, "Open")
    page.locator("#new-text").fill(" ")
    press(page, "Remember")
    expect(page.get_by_role("status")).to_contain_text("nothing that can be remembered")
    page.evaluate("sessionStorage.clear()")
    page.reload()
    page.get_by_label("Token").fill("wrong")
    press(page, "Sign in")
    expect(page.get_by_role("status")).to_have_text("That is not the token.")
