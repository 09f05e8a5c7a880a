import { useMemo } from "react";
import { markdown } from "~/utils/html";

export function TeacherCard({ name, bio }: { name: string; bio: string }) {
  const about = useMemo(() => markdown(bio), [bio]);
  return (
    <aside>
      <h2>{name}</h2>
      <div dangerouslySetInnerHTML={{ __html: about }} /> {/* flaw: 79 */}
    </aside>
  );
}
