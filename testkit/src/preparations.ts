/** What a nightly run prepares for the question whose key is `item`. */
export function preparation(item: readonly string[], fields: object = {}): object {
  return {
    item,
    question: "Keep the CSV loader?",
    options: [
      { label: "A", text: "Keep it", ramification: "Both stay in use" },
      { label: "B", text: "Drop it", ramification: "Task 14 breaks" },
    ],
    recommendation: { option: "A", evidence_chain: "task 14 needs it" },
    on_apply: "task 12 resumes",
    prepared_at: "2026-03-02T05:10:00+00:00",
    prepared_by: "nightly",
    ...fields,
  };
}
