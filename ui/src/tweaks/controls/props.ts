/** What every control gets. The row's label points at the element with this `id`. */
export type ControlProps<Value> = {
  id: string;
  label: string;
  value: Value;
  onChange: (value: Value) => void;
};
