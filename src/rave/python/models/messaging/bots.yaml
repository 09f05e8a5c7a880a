# python-telegram-bot, discord.py and Slack's Bolt. The platform sets the ids, and a user the rest.
signatures:
  - {parameters: [update, "_|context|ctx"], values: [telegram.update, telegram.context], imports: [telegram]}
  - {parameters: [message], values: [discord.message], imports: [discord]}
aliases:
  - {match: "discord{.ext.commands.Context,.Interaction}()", name: discord.context}
  - {match: [discord.context.message, "discord.Message()"], name: discord.message}
sources:
  - match: ["telegram.update.*.{text,caption,data,query,file_name,first_name,last_name,full_name}", telegram.context.args, "discord.message.{content,clean_content,attachments,author.display_name}"]
    is_cue: false
roles:
  - match: ["discord.*.{command,hybrid_command}()", "slack_bolt.*App().{command,message,event,action,view,shortcut}()"]
    role: resolver
  - {match: "discord.{Member,User,Role,TextChannel,VoiceChannel}", role: number_type}
  - {match: "discord.*.{is_owner,has_role,has_any_role,has_permissions}", role: privilege}
examples:
  - {cwe: 78, code: "import os, telegram\nasync def a(update, context):\n  os.system('host ' + context.args[0])"}
  - {cwe: 94, code: "import telegram\nasync def a(update, context):\n  eval(update.message.text)"}
  - {code: "import telegram\nasync def a(update, context):\n  open(f'{update.effective_user.id}.txt')"}
  - {cwe: 94, code: "import discord\n@discord.Client().event\nasync def on_message(message):\n  eval(message.content[6:])"}
  - {cwe: 94, code: "from discord.ext import commands\n@commands.Bot().command()\nasync def a(ctx, *, formula):\n  eval(formula)"}
  - {code: "from discord.ext import commands\n@commands.command()\nasync def a(ctx: commands.Context):\n  open(f'{ctx.author.id}.txt')"}
  - {cwe: 94, code: "from slack_bolt import App\n@App().command('/a')\ndef a(ack, command):\n  eval(command['text'])"}
