"""Lays a result out as Markdown, for a notebook."""

from theory.printing.breaks import unbroken
from theory.printing.outline import Outline
from theory.printing.page import Page, in_text


def markdown(outline: Outline, page: Page) -> str:
    blocks = [" ".join([f"**{outline.title}.**", *page.opening(outline)])]
    if outline.hypotheses:
        items = [
            f"- {in_text(page.inline.sentence(hypothesis))}" for hypothesis in outline.hypotheses
        ]
        blocks += ["Suppose that", "\n".join(items)]
    blocks += [
        page.gloss(outline.lead_in),
        *(f"$${page.display(claim)}$$" for claim in outline.conclusions),
    ]
    if outline.solution is not None:
        blocks += ["provided that", f"$${page.display(outline.solution)}$$"]
    if outline.rounded is not None:
        blocks.append(page.gloss(outline.rounding))
    if legend := page.legend(outline):
        blocks += [
            legend,
            *(f"$${unbroken(page.display.definition(*d))}$$" for d in outline.definitions),
        ]
    if outline.assumed:
        blocks.append(f"*Assumed, not derived by the kernel:* {page.gloss(outline.assumed)}")
    return "\n\n".join(blocks).replace("i.i.d.\\ ", "i.i.d. ")
