import { useCallback, useState } from "react";

/** Which steps are unfolded. `holdStill` stops following the end, which would pull away what was just opened. */
export function useUnfolded(holdStill: () => void) {
  const [unfolded, setUnfolded] = useState<number[]>([]);
  const toggle = useCallback(
    (index: number) => {
      holdStill();
      setUnfolded((all) => (all.includes(index) ? all.filter((other) => other !== index) : [...all, index]));
    },
    [holdStill],
  );
  return { unfolded, toggle };
}
