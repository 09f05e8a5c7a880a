type Scope = { id: number; subject: string; status: string };

export function expandMacro(template: string, ticket: Scope) {
  return template.replace(/\{\{([^{}]{1,200})\}\}/g, (_match, expression: string) => {
    const evaluate = new Function("ticket", `return (${expression});`); // flaw: 94
    return String(evaluate(ticket));
  });
}

export function expandSubject(template: string, ticket: Scope) {
  const fields = new Map(Object.entries(ticket));
  return template.replace(/\{\{(\w{1,40})\}\}/g, (_match, name: string) => String(fields.get(name) ?? ""));
}
