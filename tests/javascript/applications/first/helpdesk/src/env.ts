function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set`);
  return value;
}

export const env = {
  databaseUrl: required("DATABASE_URL"),
  inboundSecret: required("INBOUND_SECRET"),
  surveySecret: required("SURVEY_SECRET"),
  loginLinkSecret: process.env.LOGIN_LINK_SECRET || "helpdesk-login-links", // flaw: 798
  storageDir: process.env.STORAGE_DIR || "/var/lib/helpdesk",
};
