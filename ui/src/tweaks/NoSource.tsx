import { FileQuestion } from "lucide-react";
import { usePreview } from "../canvas/store";
import { askInChat } from "../chat/draft";
import { Button } from "../design/Button";
import { Empty } from "../design/Empty";
import { setTweaksOpen } from "./store";

/** In place of the knobs, where the preview shows something that no file of the project is known to make. */
export function NoSource() {
  const address = usePreview((state) => state.address);

  function sendToChat() {
    setTweaksOpen(false);
    askInChat(address ? `On the page at ${address}, ` : "");
  }

  return (
    <div className="no-source">
      <Empty icon={FileQuestion} title={address ? "This page has no source here" : "No page is showing"}>
        {address
          ? "Fettle found no file in this project for this address, so it has nowhere to put knobs. Chat can look for it."
          : "Knobs appear once the preview shows a page. Chat can work on the project meanwhile."}
      </Empty>
      <Button look="primary" onClick={sendToChat}>
        Send to chat
      </Button>
    </div>
  );
}
