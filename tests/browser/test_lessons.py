import pytest
from playwright.sync_api import expect


def test_dice(visit):
    me = visit("dice").press("Roll a million")
    me.shows("#kept", "2.9%")
    me.slide("#set-tolerance", "ArrowRight").shows("#wasted", r"91\.[23]%")
    me.press("Roll one at a time").press("Roll one more").press("Roll one more")
    expect(me["#rolls li"]).to_have_count(3)
    me.shows("#rolls li:first-child", f"Total {me['#rolls li:first-child .die i'].count()}:")
    me.slide("#set-total", "End").slide("#set-draws", "ArrowRight").press("Roll them all again").shows(
        "#prior", "from 10 to 60"
    )
    assert (me.query, len(me.traces("#posterior")[0]["x"])) == (
        {"total": "60", "tolerance": "1", "draws": "10", "seed": "1"},
        51,
    )


def type_heights(me, heights):
    me["#set-draft"].focus()
    for height in heights:
        me.page.keyboard.type(f"{height}\n")
    return me.settle()


@pytest.mark.parametrize("phone", [False, True])
def test_typing_heights_and_handing_them_in(visit, rng, tmp_path, phone):
    me, heights = visit("random-generation", phone=phone), rng.integers(160, 195, 41).tolist()
    type_heights(me, [*heights[:39], "tall"]).shows("#entry-error", "such as 175")
    me.page.reload()
    me.settle().shows("#typed-count", "39 of the 40")
    expect(me["#set-draft"]).to_have_value("tall")
    me["#set-draft"].clear()
    type_heights(me, [*heights[39:], 999]).press("Undo").shows("#result", "your sequence is most like")
    me.shows("#notes", "first 40 of 41")
    me.press("Download").shows("#notice", "Type your name")
    me["#set-name"].fill("=Zoë <b>")
    (tmp_path / "mine.csv").write_bytes(me.download("#own-csv"))
    (tmp_path / "other.csv").write_text(
        "Participant;Height\n" + "".join(f"Short;{height},5\n" for height in heights[:9])
    )

    me["#files"].set_input_files([tmp_path / "mine.csv", tmp_path / "other.csv"])
    me.shows("#class-result", "The most random was =Zoë <b>. 1 sequence could not be used")
    mine, short = me.download_rows("#people-csv")
    assert (mine["participant"], mine["length"], short["participant"]) == ("'=Zoë <b>", "40", "Short")
    assert mine["best_model"] in me["#result"].inner_text()
    assert me.download_rows("#group-csv")[0]["bayes_factor"] == "1"

    me.failures_expected = True
    (tmp_path / "other.csv").write_text("participant,height\nAnn,tall\n")
    me["#files"].set_input_files([tmp_path / "other.csv", tmp_path / "mine.csv"])
    me.shows("#class-error", "other.csv: Line 2")


def test_feet_and_inches_and_pasting(visit):
    me = type_heights(visit("random-generation").choose("unit", "in"), ["5 10", "6", "5'9\"", "5.11"])
    assert me.query["heights"] == "5'10 6'0 5'9 5'11"
    me.failures_expected = True
    me["#set-heights"].fill("5 ft 10, " * 45)
    me.shows("#result", "never change")
    me.shows("#typed-count", "45 typed")


def test_playing_a_sampler(visit, client):
    me = visit("random-generation")
    me["#set-player"].select_option("HMC")
    me.press("Play again").slide("#set-tolerance", "ArrowLeft").shows("#result", "HMC made this sequence")
    reply = client.get("/api/random-generation/person", params=me.query).json()
    assert me.traces("#sequence")[1]["y"] == reply["values"]
    assert me.traces("#summary-TPF")[1]["x"] == [reply["summaries"]["TPF"]]
    me["#trust"].scroll_into_view_if_needed()
    me["#set-model"].select_option("MCREC")
    expect(me["[data-parameter]:visible"]).to_have_count(3)
    expect(me["#confusion td"]).to_have_count(64)


def test_bayes_factors(visit):
    me = visit("bayes-factors")
    me.shows("#result", "Two rates win by 18.7 to 1")
    me.press("12 and 13").shows("#result", "simpler model, wins by 2.86 to 1")
    assert [trace["x"][0] for trace in me.traces("#comparison")] == pytest.approx([-1.05, -1.05], abs=0.06)
    me.point_at("#counts-map", 0.5, 0.3).slide("#counts-map", "ArrowUp").slide("#count-1", "ArrowLeft").slide(
        "#count-2", "ArrowLeft"
    )
    assert me.query == {"counts": "49,30"}
    me.slide("#set-prior_rate", "End").shows("#mixing", "have not mixed")
    me.shows("#numbers", "not mixed")
    me.slide("#set-rounds", "ArrowLeft").press("Run the chains again")
    assert [len(me.traces(plot)[1]["x"]) for plot in ("#ladder", "#swaps", "#rounds", "#traces")] == [16, 15, 8, 1_000]


def test_the_random_walk(visit):
    me = visit("reversible-jump")
    me.shows("#walk-exact", "93.7%")
    me.press("Next frame of the walk").press("Next frame of the walk").shows("#walk-result", "^Step 2 proposed")
    assert len(me.traces("#trace")[0]["y"]) == 2
    me.press("Play", "#walk-player").shows("#walk-step", r"^\d\d$")
    assert int(me.press("Pause").query["walk_frame"]) >= 10
    me.slide("#walk-player input", "End").slide("#set-step_size", "End").slide("#set-walk_steps", "Home").shows(
        "#walk-step", "^1,000$"
    )
    me.press("Run both chains again").shows("#walk-exact", "6.3%")


def test_change_points(visit):
    me = visit("reversible-jump#coal")
    me.shows("#coal-result", r"averages 3\.[34]\d change points. The exact posterior mean is 3.38")
    me["#set-drop_jacobian"].check()
    expect(me["#progress"]).to_be_visible()
    me.shows("#coal-result", r"Without the Jacobian.*averages 1\.[789]")
    me["#set-ignore_data"].check()
    me.slide("#set-steps", "Home").shows("#coal-result", "1,000 steps.*prior mean is 3.00")
    last = me.traces("#rates")[-1]
    me.slide("#coal-player input", "Home").shows("#coal-move", "^Step 1 tried")
    assert me.traces("#rates")[-1] != last
    me.press("Play", "#coal-player").shows("#coal-move", r"^Step \d\d tried")
