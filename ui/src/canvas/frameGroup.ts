// Live frames beside the preview, which stay at one address and one scroll.

import { useEffect, useState } from "react";
import { type FromPage, type ScrollOffset, TOUCH, type ToPage } from "../../bridge/protocol";
import { type Line, openLine } from "./line";
import { distrustHistory, previewOffsets, usePreview } from "./store";

export type FrameGroup = ReturnType<typeof frameGroup>;
/** `send` reaches the document that the message came from. */
export type FrameListener = (message: FromPage, send: (message: ToPage) => void) => void;

type Member = { frame: HTMLIFrameElement; origin: string; line: Line; address?: string };

/** The group starts where the preview is, or else at `address`, and goes wherever the address field is sent. */
export function useFrameGroup(address?: string | null): FrameGroup {
  const [group] = useState(() => {
    const shown = usePreview.getState().address;
    const start = address ?? shown ?? "/";
    return frameGroup(start, start === shown ? previewOffsets() : []);
  });
  useEffect(
    () =>
      usePreview.subscribe(({ address }, last) => address && address !== last.address && group.goTo(address)),
    [group],
  );
  return group;
}

function frameGroup(address: string, offsets: ScrollOffset[]) {
  const members = new Set<Member>();
  /** Only the frame that the person last used takes the others along, so two redirects cannot chase each other. */
  let leader: Member | undefined;

  /** Shows the group's page from `origin` in the frame. Returns the function that lets go of it. */
  function join(frame: HTMLIFrameElement, origin: string, listener: FrameListener) {
    const line = openLine(frame, origin, (message) => {
      follow(member, message);
      listener(message, line.send);
    });
    const member: Member = { frame, origin, line };
    const hearTouch = ({ source, data }: MessageEvent) => {
      if (source === frame.contentWindow && data === TOUCH) leader = member;
    };
    window.addEventListener("message", hearTouch);
    frame.onload = () => line.send({ type: "report" });
    members.add(member);
    load(member);
    return () => {
      members.delete(member);
      window.removeEventListener("message", hearTouch);
      line.close();
    };
  }

  function goTo(next: string, from?: Member) {
    [address, offsets, leader] = [next, [], from];
    for (const member of members) if (member.address !== address) load(member);
  }

  function load(member: Member) {
    member.address = address;
    // Setting `src` would add to the history, which all frames of the window share.
    member.frame.contentWindow?.location.replace(member.origin + address);
  }

  function follow(member: Member, message: FromPage) {
    if (message.type === "scrolled" && message.isOwn && member.address === address) {
      offsets = message.offsets;
      for (const other of members) if (other !== member) other.line.send({ type: "scroll", offsets });
    }
    if (message.type !== "arrived" && message.type !== "moved") return;
    if (member === leader && message.address !== address) {
      member.address = message.address;
      distrustHistory();
      goTo(message.address, member);
    } else if (message.type === "arrived" && offsets.length > 0)
      member.line.send({ type: "scroll", offsets });
  }

  return { join, goTo };
}
