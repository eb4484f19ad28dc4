import { useVirtualizer } from "@tanstack/react-virtual";
import { type ComponentProps, type ReactNode, useRef } from "react";
import "./VirtualList.css";

type VirtualListProps<T> = Omit<ComponentProps<"section">, "children"> & {
  items: T[];
  keyOf?: (item: T) => string;
  usualHeight: number;
  /** Called while the list is scrolled near its end, which is the time to read more. */
  onNearEnd?: () => void;
  children: (item: T) => ReactNode;
};

/** A scrolling list that renders only the rows near the view. Rows may have any height. */
export function VirtualList<T>({
  items,
  keyOf,
  usualHeight,
  onNearEnd,
  className = "",
  children,
  ...rest
}: VirtualListProps<T>) {
  const scroller = useRef<HTMLElement>(null);
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => keyOf?.(items[index] as T) ?? index,
    estimateSize: () => usualHeight,
    overscan: 12,
  });
  return (
    <section
      ref={scroller}
      className={`virtual-list ${className}`}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        if (scrollHeight - scrollTop < 3 * clientHeight) onNearEnd?.();
      }}
      {...rest}
    >
      <ul className="virtual-rows" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ key, index, start }) => (
          <li
            key={key}
            ref={list.measureElement}
            data-index={index}
            className="virtual-row"
            style={{ top: start }}
          >
            {children(items[index] as T)}
          </li>
        ))}
      </ul>
    </section>
  );
}
