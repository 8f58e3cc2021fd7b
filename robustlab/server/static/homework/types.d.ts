// What passes between the homework panel and server/homework_routes.py.

type Task = {
  key: string;
  title: string;
  form: "numbers" | "view" | "text" | "choice";
  points: number;
  /** Empty for the instructor's own questions. */
  lesson: string;
  predict: string;
  inView: boolean;
  /** HTML, for the instructor's own questions. An exercise's comes with its card. */
  question: string;
  unit: string;
  choices: { text: string; html: string }[];
};
type Outline = { id: string; code: string; title: string; graded: boolean; fold: boolean; tasks: Task[] };
type Feedback = { state: "empty" | "unreadable" | "read" | "right" | "wrong"; text: string };
type Posed = { question: string; explore: string; feedback: Feedback };

type Pin = { id: string; title: string; address: string; sentence: string; picture: string; remark: string };
type Work = {
  format: number;
  student: string;
  assignment: string;
  answers: Record<string, Record<string, string>>;
  pins: Pin[];
};
/** A key in the browser's storage, and its text. */
type Entry = [string, string];

type PanelData = { lesson: string | null; names: Record<string, string>; fold: boolean };

/** The instructor's form, as homework/assignment_form.py reads it. */
type DraftQuestion = Record<
  "id" | "text" | "kind" | "points" | "choices" | "right_choice" | "number" | "tolerance" | "unit",
  string
>;
type Draft = {
  id: string;
  title: string;
  graded: boolean;
  fold_proofs: boolean;
  exercises: Record<string, string>;
  questions: DraftQuestion[];
};
type Published = { code: string; file: string; fault: string; previews: string[] };
type FormOptions = { lessons: { name: string; exercises: { key: string; title: string; form: Task["form"] }[] }[] };
