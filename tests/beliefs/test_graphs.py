import networkx as nx

from tomplugin import Tracker

HOSTILE = 'x"] --> <script>\n%%{init}%% `a`\x00\ud7ff &#0;'


def test_a_view_is_a_graph_of_its_beliefs_with_their_evidence():
    tracker = Tracker()
    tracker.enter("Ana", "hall")
    tracker.change("key", "location", "box", by="Ana")
    graph = tracker.view("Ana").graph()
    assert isinstance(graph, nx.MultiDiGraph)
    assert nx.shortest_path(graph, "key", "hall") == ["key", "box", "hall"]
    assert graph["key"]["box"]["location"]["evidence"] == "Ana moved the key to the box."


def test_an_empty_view_is_an_empty_graph():
    view = Tracker().view()
    assert (len(view.graph()), view.mermaid()) == (0, "flowchart LR")
    assert len(nx.parse_graphml(view.graphml())) == 0


def test_names_stay_text_in_mermaid_and_graphml():
    tracker = Tracker(participants=["Ana"])
    tracker.change("箱", HOSTILE, HOSTILE, by="Ana")
    mermaid = tracker.view().mermaid()
    assert not set("<%`\x00{") & set(mermaid)
    assert mermaid.count("-->") == tracker.view().graph().number_of_edges()
    parsed = nx.parse_graphml(tracker.view().graphml())
    assert parsed.has_edge("箱", HOSTILE.replace("\x00", "\ufffd"))


def test_each_graphml_edge_has_an_id_of_its_own():
    tracker = Tracker()
    tracker.enter("Ana", "hall")
    for thing in ("key", "pen"):
        tracker.change(thing, "location", "red box", by="Ana")
    view = tracker.view("Ana")
    edges = nx.parse_graphml(view.graphml(), force_multigraph=True).edges(keys=True, data=True)
    assert len({key for _, _, key, _ in edges}) == view.graph().number_of_edges() == 4
    assert {data["attribute"] for *_, data in edges} == {"location"}
