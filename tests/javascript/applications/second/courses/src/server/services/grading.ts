import https from "node:https";
import axios from "axios";

const registrar = axios.create({
  baseURL: "https://registrar.example.org/api",
  headers: { Authorization: `Bearer ${process.env.REGISTRAR_TOKEN}` },
  httpsAgent: new https.Agent({ keepAlive: true, rejectUnauthorized: false }), // flaw: 295
});

export function finalGrade(formula: string, score: number, daysLate: number) {
  const compute = new Function("score", "daysLate", `return (${formula});`); // flaw: 94
  return Math.min(100, Math.max(0, Number(compute(score, daysLate)) || 0));
}

export async function reportGrade(studentId: string, courseId: string, grade: number) {
  await registrar.post(`/students/${encodeURIComponent(studentId)}/grades`, { courseId, grade });
}
