import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Visit } from "./visit";

export const VisitContext = createContext<Visit | null>(null);

export function useVisit(): Visit {
  const visit = useContext(VisitContext);
  if (!visit) throw new Error("this is shown only within a player");
  return visit;
}
