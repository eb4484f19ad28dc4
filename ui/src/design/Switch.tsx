import * as Radix from "@radix-ui/react-switch";
import "./Switch.css";

export function Switch({
  id,
  isOn,
  onChange,
}: {
  id: string;
  isOn: boolean;
  onChange: (isOn: boolean) => void;
}) {
  return (
    <Radix.Root id={id} className="switch" checked={isOn} onCheckedChange={onChange}>
      <Radix.Thumb className="switch-thumb" />
    </Radix.Root>
  );
}
